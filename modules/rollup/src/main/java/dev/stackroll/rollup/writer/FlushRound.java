package dev.stackroll.rollup.writer;

/**
 * One flush round, in which all workers write together.
 *
 * @param senders how many workers have a cut in it, and so how many pieces a writer waits for
 */
public record FlushRound(long number, int senders) {}
