/**
 * Owns PostgreSQL: the connection, the schema and its migrations, and the records that people
 * manage there (projects, tokens and stacks). What is stored here is the truth; the lookup index is
 * a copy.
 */
package dev.stackroll.catalog;
