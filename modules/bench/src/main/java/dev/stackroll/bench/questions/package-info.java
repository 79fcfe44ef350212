/** Times everyday questions against ClickHouse. Start at {@code QuestionsBenchmark}. */
package dev.stackroll.bench.questions;
