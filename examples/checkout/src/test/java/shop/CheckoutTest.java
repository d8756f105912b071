package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class CheckoutTest {
    @Test
    public void everyCustomerPaysTheSame() {
        assertEquals(5450L * 100_000, Checkout.takings(100_000));
    }
}
