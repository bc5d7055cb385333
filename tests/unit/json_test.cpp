// The reader and the writer of JSON.
#include <gtest/gtest.h>

#include "json/reader.h"
#include "json/writer.h"

namespace fathom {
namespace {

std::string flaw_in(std::string_view text, size_t deepest = JsonReader::kDeepestNesting) {
    JsonReader reader(text, JsonReader::Strings::Escaped, deepest);
    if (!reader.next_whole().empty()) return "";
    EXPECT_EQ(reader.next().kind, JsonToken::Kind::Broken);
    return std::string(reader.expected()).append(" at ").append(std::to_string(reader.position()));
}

TEST(JsonReader, GivesEachPartAsItWasWritten) {
    JsonReader reader(R"( [NaN, -Infinity,123456789012345678901234567890 ,"\ud800", { "a" : [1.50E+3, {}] },null] 7)");
    EXPECT_EQ(reader.next().kind, JsonToken::Kind::BeginArray);
    for (const char* part : {"NaN", "-Infinity", "123456789012345678901234567890", R"("\ud800")",
                             R"({ "a" : [1.50E+3, {}] })", "null", ""}) {
        EXPECT_EQ(reader.next_whole(), part);
    }
    EXPECT_EQ(reader.next().kind, JsonToken::Kind::Broken);
    EXPECT_EQ(reader.rest(), " 7");
    EXPECT_EQ(reader.expected(), nullptr);
}

TEST(JsonReader, SaysWhatItExpectedAndWhere) {
    EXPECT_EQ(flaw_in(""), "a value at 0");
    EXPECT_EQ(flaw_in("[1,]"), "a value at 3");
    EXPECT_EQ(flaw_in("[01]"), "',' or ']' at 2");
    EXPECT_EQ(flaw_in(R"({"a":1])"), "',' or '}' at 6");
    EXPECT_EQ(flaw_in(R"({"a":1,})"), "a key in double quotes at 7");
    EXPECT_EQ(flaw_in(R"({"a" 1})"), "':' at 5");
    EXPECT_EQ(flaw_in("1.e3"), "a digit at 2");
    EXPECT_EQ(flaw_in(R"("\u12g4")"), "an escape at 3");
    EXPECT_EQ(flaw_in(R"("\)"), "an escape at 2");
    EXPECT_EQ(flaw_in("\"a\nb\""), "a closing quote at 2");
}

TEST(JsonReader, BoundsTheNesting) {
    EXPECT_EQ(flaw_in("[[1]]", 2), "");
    EXPECT_EQ(flaw_in("[[1]]", 1), "less nesting at 2");
    EXPECT_EQ(flaw_in(std::string(100'000, '['), SIZE_MAX), "less nesting at 501");
}

TEST(JsonReader, RawStringsHaveNoEscapes) {
    EXPECT_EQ(JsonReader("\"a\n\\\"b\"", JsonReader::Strings::Raw).next().text, "\"a\n\\\"");
    EXPECT_EQ(JsonReader("\"a", JsonReader::Strings::Raw).next().kind, JsonToken::Kind::Broken);
}

TEST(JsonWriter, Quotes) { EXPECT_EQ(quote("/\"\n\x01é\u2028\xff"), R"("/\"\n\u0001é\u2028\ufffd")"); }

TEST(JsonWriter, RealsReadBackAsFloats) {
    JsonObject object;
    for (const double number : {0.0, 2.0, 0.0001, 0.000015, 1e15}) object.add_real("x", number);
    EXPECT_EQ(object.finish(), R"({"x":0.0,"x":2.0,"x":0.0001,"x":1.5e-05,"x":1e+15})");
}

TEST(JsonWriter, Indents) {
    EXPECT_EQ(indented(R"({"a":[],"b":[1,{"c":"[,"}]})"),
              "{\n  \"a\": [],\n  \"b\": [\n    1,\n    {\n      \"c\": \"[,\"\n    }\n  ]\n}");
}

}  // namespace
}  // namespace fathom
