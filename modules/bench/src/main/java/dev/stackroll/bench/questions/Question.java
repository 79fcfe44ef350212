package dev.stackroll.bench.questions;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * One question, as each of the two systems is asked it.
 *
 * @param sql gives ClickHouse's statement. It sees Stackroll's reply, which says where a comparison
 *     was cut. Its first column is each row's {@code key}, and its second is what a list is sorted
 *     by.
 * @param asClickHouseAnswers puts Stackroll's reply into the form of ClickHouse's answer
 */
record Question(
    String name,
    Supplier<Future<JsonNode>> ask,
    Function<JsonNode, String> sql,
    UnaryOperator<JsonNode> asClickHouseAnswers) {}
