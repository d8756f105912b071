/** Optimized code assumes that no class overrides Price.of, until one does. */
public class Deopt {
    public static void main(String[] args) {
        System.out.println("full price: " + total(new Price()));
        System.out.println("sale price: " + total(Sale.start()));
    }

    static long total(Price price) {
        long total = 0;
        for (int i = 0; i < 20_000; i++) {
            total += price.viaVirtual(i) + price.viaStatic(i);
        }
        return total;
    }
}

class Price {
    int viaVirtual(int amount) {
        return of(amount);
    }

    int viaStatic(int amount) {
        return standard(amount);
    }

    int of(int amount) {
        return amount * 11;
    }

    static int standard(int amount) {
        return amount * 11;
    }
}

class Sale extends Price {
    static Price start() {
        return new Sale();
    }

    @Override
    int of(int amount) {
        return amount * 10;
    }
}
