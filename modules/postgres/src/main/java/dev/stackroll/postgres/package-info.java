/**
 * Connects to PostgreSQL and owns its schema. Start with {@code Database} to run a statement, and
 * with {@code Migrations} to change a table. Each statement lives in the module that uses it.
 */
package dev.stackroll.postgres;
