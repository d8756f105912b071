package differential;

/** An object with a field of every kind. Generated hierarchies extend it. */
class Box {
    final int fixed;
    boolean booleanField;
    byte byteField;
    short shortField;
    char charField;
    int intField;
    long longField;
    float floatField;
    double doubleField;
    volatile int intVolatile;
    volatile long longVolatile;
    volatile float floatVolatile;
    volatile double doubleVolatile;
    /** Not the box itself: escape analysis gives up on an object that leads to itself. */
    Box next = Fixture.ANCHOR;

    Box(int value) {
        fixed = value;
        intField = value;
    }

    Box(int value, long wide, double real, Box next) {
        this(value);
        longField = wide;
        doubleField = real;
        this.next = next;
    }

    synchronized int addLocked(int amount) {
        intField += amount;
        return intField;
    }
}
