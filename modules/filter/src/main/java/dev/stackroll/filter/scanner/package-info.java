/** Reads characters and words for the parsers of filters and of regular expressions. */
package dev.stackroll.filter.scanner;
