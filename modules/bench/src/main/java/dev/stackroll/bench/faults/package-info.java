/**
 * The fault test. {@code FaultRun} breaks a server and its two stores again and again under load,
 * and then compares every total with a ledger of what was acknowledged.
 */
package dev.stackroll.bench.faults;
