/** One call site, which meets as many classes as the argument says. */
public class Caches {
    public static void main(String[] args) {
        Coin[] coins = {new Penny(), new Nickel(), new Dime(), new Quarter()};
        int classes = args.length > 0 ? Integer.parseInt(args[0]) : coins.length;
        int total = 0;
        for (int i = 0; i < 1200; i++) {
            Coin coin = coins[i / 2 % classes];
            total += coin.cents();
        }
        System.out.println(total);
    }
}

abstract class Coin {
    abstract int cents();
}

class Penny extends Coin {
    @Override
    int cents() {
        return 1;
    }
}

class Nickel extends Coin {
    @Override
    int cents() {
        return 5;
    }
}

class Dime extends Coin {
    @Override
    int cents() {
        return 10;
    }
}

class Quarter extends Coin {
    @Override
    int cents() {
        return 25;
    }
}
