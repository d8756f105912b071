package shop;

/** Something to pay for. */
public interface Item {
    long cents();

    Discount discount();

    record Piece(long cents, Discount discount) implements Item {}

    record Weighed(int grams, long centsPerKilo, Discount discount) implements Item {
        public long cents() {
            return grams * centsPerKilo / 1000;
        }
    }
}
