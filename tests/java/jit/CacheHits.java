package jit;

/** A million calls through one site with three receiver classes. */
public class CacheHits {
    interface Coin {
        int value();
    }

    static class One implements Coin {
        public int value() {
            return 1;
        }
    }

    static class Two implements Coin {
        public int value() {
            return 2;
        }
    }

    static class Three implements Coin {
        public int value() {
            return 3;
        }
    }

    public static void main(String[] arguments) {
        Coin[] coins = {new One(), new Two(), new Three(), new Two()};
        int sum = 0;
        for (int i = 0; i < 1_000_000; i++) {
            sum += coins[i % coins.length].value();
        }
        System.out.println(sum);
    }
}
