/**
 * The fault test: a server process and its own two stores are broken again and again under load,
 * and every total is then compared with a ledger of what was acknowledged.
 */
package dev.stackroll.bench.faults;
