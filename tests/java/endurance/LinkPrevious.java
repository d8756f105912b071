package endurance;

/** The top of a chain of classes. Its name is as long as theirs. */
public class LinkPrevious {}
