package ledger;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.math.BigDecimal;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LedgerTest {
    @Test
    void runsOnTheVmOfJavaHome() {
        assertEquals(System.getProperty("expected.vm").equals("shunt"),
                System.getProperty("java.vm.name").startsWith("Shunt"));
    }

    @Test
    void booksInParallel() {
        Ledger ledger = new Ledger();
        Ledger.Transfer cent = new Ledger.Transfer("cash", "bank", new BigDecimal("0.01"));
        IntStream.range(0, 100_000).parallel().forEach(i -> ledger.book(cent));
        assertEquals(new BigDecimal("1000.00"), ledger.balanceOf("bank"));
        assertEquals(new BigDecimal("-1000.00"), ledger.balanceOf("cash"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "-0.01", "-1E+30"})
    void refusesAmountsThatAreNotPositive(BigDecimal amount) {
        assertThrows(IllegalArgumentException.class, () -> new Ledger.Transfer("cash", "bank", amount));
    }
}
