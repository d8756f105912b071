package shop;

/** Lowers a price in cents. */
public interface Discount {
    long apply(long cents);

    record None() implements Discount {
        public long apply(long cents) {
            return cents;
        }
    }

    record Percent(int percent) implements Discount {
        public long apply(long cents) {
            return cents - cents * percent / 100;
        }
    }

    record Voucher(long worth) implements Discount {
        public long apply(long cents) {
            return Math.max(0, cents - worth);
        }
    }

    record Cap(long most) implements Discount {
        public long apply(long cents) {
            return Math.min(cents, most);
        }
    }
}
