package endurance;

/** A template for {@link Generated}: one class of a chain, whose superclass is given the number of the one before. */
public class Link00000000 extends LinkPrevious {}
