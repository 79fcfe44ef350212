/**
 * Plans and runs each read in ES|QL. A join costs microseconds a row, far more than anything else
 * here, so every plan groups and cuts first and joins as few rows as an exact answer allows.
 */
package dev.stackroll.search.query;
