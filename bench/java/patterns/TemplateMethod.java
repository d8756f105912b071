package patterns;

/** Six classes in turn share one method, which calls two that some of them override. */
public final class TemplateMethod extends Pattern {
    static class Tariff {
        int rate() {
            return 10;
        }

        int fee() {
            return 1;
        }

        int price(int units) {
            return rate() * units + fee();
        }
    }

    private static Tariff create(int kind) {
        return switch (kind) {
            case 0 -> new Tariff();
            case 1 -> new Tariff() {};
            case 2 -> new Tariff() {
                int rate() {
                    return 7;
                }
            };
            case 3 -> new Tariff() {
                int fee() {
                    return 0;
                }
            };
            case 4 -> new Tariff() {
                int rate() {
                    return super.rate() + 2;
                }
            };
            default -> new Tariff() {
                int fee() {
                    return rate();
                }
            };
        };
    }

    private final Tariff[] tariffs = inTurn(new Tariff[ITEMS], 6, TemplateMethod::create);

    @Override
    int run(int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) {
            sum += tariffs[i].price(i);
        }
        return sum;
    }
}
