/** Regular expressions and wildcards, parsed to a {@code TextPattern} by {@code RegexParser}. */
package dev.stackroll.filter.regex;
