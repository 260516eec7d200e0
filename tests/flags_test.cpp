// Does each JDK make of its flags what the real one does?

#include <fstream>
#include <nlohmann/json.hpp>

#include "notebooks-export/json.hpp"
#include "study/flag_text.hpp"
#include "study/quantities.hpp"
#include "tests/support.hpp"

namespace jvmsim::testing {
namespace {

using Kind = FlagVerdict::Kind;
using Words = std::vector<std::string>;

Launch launched(int jdk, std::vector<Words> levels) { return launch({{jdk}, std::move(levels), 8, 16 * gib}); }

}  // namespace

TEST_CASE("every recorded command line gives the real JVM's answer") {
    std::ifstream file(JVMSIM_ROOT "/measurements/flags.jsonl");
    int lines = 0;
    for (std::string line; std::getline(file, line); ++lines) {
        CAPTURE(line);
        const Json row = Json::parse(line);
        const JvmSpec spec{{row["jdk"].get<int>()},
                           {split_flags(row["flags"].get<std::string>())},
                           row["cpus"].get<int>(),
                           parse_size(row["memory"].get<std::string>())};
        Json answer = json_of_launch(spec, launch(spec));
        answer.update(Json(answer["values"]));
        for (const auto& entry : row["real"].items()) {
            CHECK_MESSAGE(answer[entry.key()].dump() == entry.value().dump(), entry.key());
        }
    }
    CHECK(lines >= 160);
}

TEST_CASE("every flag is modelled, not modelled, ignored or fatal") {
    struct Row {
        int jdk;
        const char* flag;
        Kind kind;
    };
    for (const Row& row :
         {Row{8, "-XX:MetaspaceSize=1g", Kind::modelled}, Row{8, "-Xss512k", Kind::not_modelled},
          Row{8, "-XX:+UseNUMA", Kind::not_modelled}, Row{8, "-XX:MaxPermSize=1g", Kind::ignored},
          Row{17, "-XX:MaxPermSize=1g", Kind::fatal}, Row{8, "-XX:G1ReservePercent=20", Kind::ignored},
          Row{21, "-Dsun.reflect.inflationThreshold=0", Kind::ignored},
          Row{8, "-Dsun.reflect.inflationTreshold=0", Kind::ignored}, Row{8, "-Xmx1.5g", Kind::fatal},
          Row{8, "-XX:MaxRAMPercentage=75", Kind::fatal}, Row{11, "-XX:MaxRAMPercentage=75", Kind::modelled},
          Row{11, "-XX:+UseZGC", Kind::fatal}, Row{8, "-Xlog:gc", Kind::fatal}, Row{17, "-XX:UseG1GC", Kind::fatal}}) {
        CAPTURE(std::string(row.flag));
        CHECK(launched(row.jdk, {{row.flag}}).verdicts.front().kind == row.kind);
    }
}

TEST_CASE("a misspelt flag gets the nearest valid one") {
    CHECK(launched(8, {{"-XX:maxMetaSpaceSize=1g"}})
              .refusal.value_or("")
              .ends_with("did you mean -XX:MaxMetaspaceSize=VALUE?"));
    CHECK(launched(8, {{"-XX:MetaspaceSize10m"}})
              .refusal.value_or("")
              .ends_with("did you mean -XX:MetaspaceSize=VALUE?"));
}

TEST_CASE("a collector chosen at a later level replaces the earlier one, with its own flags") {
    const Words cms{"-XX:+UseConcMarkSweepGC", "-XX:+UseParNewGC", "-XX:CMSInitiatingOccupancyFraction=70", "-Xmx1g"};
    const Launch later = launched(21, {cms, {"-XX:+UseG1GC"}, {"-XX:MaxHeapSize=2g"}});
    CHECK_FALSE(later.refusal.has_value());
    CHECK(later.collector == CollectorKind::g1);
    CHECK(later.flags.integer("MaxHeapSize") == 2 * gib);
    CHECK(launched(8, {{"-XX:+UseConcMarkSweepGC", "-XX:+UseG1GC"}}).refusal ==
          "Conflicting collector combinations in option list");
}

TEST_CASE("pasted text gives the JVM's own arguments") {
    const Words clean{"-Xmx1g", "-XX:+UseG1GC"};
    for (const char* pasted :
         {"-Xmx1g \\\r\n  -XX:+UseG1GC", "\u2013Xmx1g\u00a0\u2014XX:+UseG1GC",
          "export JAVA_OPTS=\"-Xmx1g -XX:+UseG1GC\"", "nohup /opt/jdk/bin/java -Xmx1g -XX:+UseG1GC -jar app.jar -Xmx9g",
          "java -Xmx1g -XX:+UseG1GC a.Main -Xmx9g", "# the heap\n-Xmx1g\n-XX:+UseG1GC"}) {
        CHECK(split_flags(pasted) == clean);
    }
    CHECK(split_flags("java -cp lib/* -Da='b c' Main") == Words{"-cp", "lib/*", "-Da=b c"});
    CHECK(complaint([] { split_flags("-Xmx 1g"); }).starts_with("\"1g\" is not a flag"));
}

TEST_CASE("a release runs on the profile that has its rules") {
    for (const auto& [typed, profile] : {std::pair{"1.8", "8u191"},
                                         {"8u25", "8u0"},
                                         {"1.8.0_292", "8u191"},
                                         {"17.0.15", "17.0.15"},
                                         {"17.0.2+8", "17.0.0"},
                                         {"JDK 11", "11.0.0"},
                                         {"14", "11.0.0"},
                                         {"16", "17.0.0"},
                                         {"19", "21.0.0"},
                                         {"26", "25.0.0"},
                                         {"6", "7u0"}}) {
        CHECK(to_string(profile_for(parse_jdk(typed)).since) == profile);
    }
}

}  // namespace jvmsim::testing
