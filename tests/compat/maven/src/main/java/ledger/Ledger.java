package ledger;

import java.math.BigDecimal;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Accounts whose balances always add up to zero. */
public final class Ledger {
    public record Transfer(String from, String to, BigDecimal amount) {
        public Transfer {
            if (amount.signum() <= 0) {
                throw new IllegalArgumentException("Cannot transfer " + amount);
            }
        }
    }

    private final Map<String, BigDecimal> balances = new ConcurrentHashMap<>();

    public void book(Transfer transfer) {
        balances.merge(transfer.from(), transfer.amount().negate(), BigDecimal::add);
        balances.merge(transfer.to(), transfer.amount(), BigDecimal::add);
    }

    public BigDecimal balanceOf(String account) {
        return balances.getOrDefault(account, BigDecimal.ZERO);
    }
}
