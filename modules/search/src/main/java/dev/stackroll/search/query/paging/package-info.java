/** Sorts a list, finds one page of it and makes its cursors. Start at {@code Pager}. */
package dev.stackroll.search.query.paging;
