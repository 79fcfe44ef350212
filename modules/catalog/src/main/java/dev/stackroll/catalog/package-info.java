/**
 * Owns PostgreSQL: the connection pools, the schema and its migrations, and who is using that
 * schema ({@code SchemaClaim}, {@code Nodes}). It stores what people manage: projects with their
 * settings and rules, tokens, accounts, saved views, source maps and stacks. The journal, the
 * rollups and the webhooks have their tables here, and their SQL in their own modules.
 */
package dev.stackroll.catalog;
