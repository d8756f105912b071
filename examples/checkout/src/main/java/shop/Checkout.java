package shop;

import java.util.ArrayList;
import java.util.List;

/** Adds up a basket. Several calls here run more often than the discount's, but only that one sees five classes. */
public final class Checkout {
    private Checkout() {}

    public static long total(List<Item> basket) {
        long total = 0;
        for (Item item : basket) {
            long price = item.cents();
            Discount discount = item.discount();
            total += discount.apply(price);
        }
        return total;
    }

    public static List<Item> sampleBasket() {
        List<Item> basket = new ArrayList<>();
        basket.add(new Item.Piece(250, new Discount.None()));
        basket.add(new Item.Piece(120, new Discount.None()));
        basket.add(new Item.Piece(80, new Discount.None()));
        basket.add(new Item.Piece(1000, new Discount.Percent(10)));
        basket.add(new Item.Weighed(250, 2400, new Discount.Percent(50)));
        basket.add(new Item.Weighed(500, 1200, new Discount.Voucher(100)));
        basket.add(new Item.Piece(4000, new Discount.Cap(3000)));
        basket.add(new Item.Piece(399, cents -> cents / 100 * 100));
        return basket;
    }

    public static long takings(int customers) {
        List<Item> basket = sampleBasket();
        long takings = 0;
        for (int customer = 0; customer < customers; customer++) {
            takings += total(basket);
        }
        return takings;
    }

    public static void main(String[] args) {
        System.out.println(takings(100_000));
    }
}
