#include "notebooks-export/jdk_tools/jstack.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "models/flags/launch.hpp"
#include "notebooks-export/jdk_tools/java_names.hpp"
#include "sim/overloaded.hpp"
#include "study/explain/answers.hpp"
#include "study/vm_version.hpp"

namespace jvmsim {
namespace {

struct State {
    std::string_view name;
    std::string_view detail;
    std::string_view heading;
};

State state_of(const ThreadState& thread) {
    if (thread.step == nullptr) return {"WAITING", " (parking)", "waiting on condition"};
    if (thread.blocked) return {"BLOCKED", " (on object monitor)", "waiting for monitor entry"};
    const auto* const wait = std::get_if<Wait>(&thread.step->action);
    if (wait != nullptr && !wait->on_cpu) return {"TIMED_WAITING", " (sleeping)", "waiting on condition"};
    return {"RUNNABLE", "", "runnable"};
}

/// One thread's frames and locks. It is built from the outermost frame in, as the calls were made.
class Stack {
public:
    Stack(const Scenario& scenario, const Launch& jvm, const std::string& module, const ThreadState& thread)
        : scenario_(scenario), jvm_(jvm), module_(module) {
        call("java.lang.Thread.run");
        call("java.util.concurrent.ThreadPoolExecutor$Worker.run");
        call("java.util.concurrent.ThreadPoolExecutor.runWorker");
        if (thread.step == nullptr) {
            wait_for_work(thread.activity);
            return;
        }
        std::string caller = class_for(scenario.activities[thread.activity].name);
        call(caller + ".run");
        for (const ThreadState::Call& each : thread.calls) {
            reflect(each);
            const MethodGroupSpec& group = scenario.methods[each.group];
            caller = class_for(group.name);
            call(fmt::format("{}.method{}", caller, each.method));
        }
        perform(*thread.step, caller, !thread.locks.empty());
        search(thread);
    }

    /// Innermost first.
    [[nodiscard]] std::vector<std::string> lines() const { return {lines_.rbegin(), lines_.rend()}; }

private:
    /// `source` replaces the file's name. A line about a lock goes below its frame.
    void call(const std::string& method, std::string_view source = "", const std::string& lock = "") {
        const std::size_t end = method.rfind('.');
        const std::size_t begin = method.rfind('.', end - 1) + 1;
        const std::string file = method.substr(begin, std::min(end, method.find('$')) - begin) + ".java";
        const bool in_module = !method.starts_with("app.") && !method.starts_with("org.") && source != "Unknown Source";
        if (!lock.empty()) lines_.push_back("- " + lock);
        lines_.push_back(fmt::format("at {}({}{})", method, in_module ? module_ : "", source.empty() ? file : source));
    }

    void wait_for_work(std::size_t activity) {
        constexpr std::string_view condition = "java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject";
        call("java.util.concurrent.ThreadPoolExecutor.getTask");
        call("java.util.concurrent.LinkedBlockingQueue.take");
        call(fmt::format("{}.await", condition));
        call("java.util.concurrent.locks.LockSupport.park");
        call(jvm_.jdk->wording.modules ? "jdk.internal.misc.Unsafe.park" : "sun.misc.Unsafe.park", "Native Method",
             fmt::format("parking to wait for  <{:#018x}> (a {})", 0xc0000000 + 0x40 * activity, condition));
    }

    void reflect(const ThreadState::Call& through) {
        const std::string_view package = reflection_package(*jvm_.jdk);
        const bool is_method = scenario_.methods[through.group].kind == MethodGroupSpec::Kind::method;
        const std::string_view kind = is_method ? "Method" : "Constructor";
        const std::string_view verb = is_method ? "invoke" : "newInstance";
        call(fmt::format("java.lang.reflect.{}.{}", kind, verb));
        if (reflection_mode(jvm_.flags, *jvm_.jdk) == ReflectionMode::method_handles)
            return call(fmt::format("{}.Direct{}HandleAccessor.{}", package, kind, verb));
        call(fmt::format("{}.Delegating{}AccessorImpl.{}", package, kind, verb));
        if (through.accessor)
            return call(fmt::format("{}.Generated{}Accessor{}.{}", package, kind, *through.accessor, verb),
                        "Unknown Source");
        call(fmt::format("{}.Native{}AccessorImpl.{}", package, kind, verb));
        call(fmt::format("{}.Native{}AccessorImpl.{}0", package, kind, verb), "Native Method");
    }

    void log(const LogException& step, bool searches) {
        const auto log4j = [&](std::string_view method) { call(fmt::format("org.apache.logging.log4j.{}", method)); };
        log4j("spi.AbstractLogger.error");
        log4j("core.config.AppenderControl.callAppender");
        if (!searches && step.pattern == LogException::Pattern::plain)
            return log4j("core.pattern.ThrowablePatternConverter.format");
        log4j(step.async_appender ? "core.appender.AsyncAppender.append"
                                  : "core.pattern.ExtendedThrowablePatternConverter.format");
        if (!searches) return;
        log4j("core.impl.Log4jLogEvent.getThrownProxy");
        log4j("core.impl.ThrowableProxy.<init>");
        log4j("core.impl.ThrowableProxyHelper.toExtendedStackTrace");
        log4j("core.impl.ThrowableProxyHelper.loadClass");
    }

    void perform(const Step& step, const std::string& caller, bool searches) {
        std::visit(Overloaded{
                       [&](const Wait& wait) {
                           wait.on_cpu ? call(caller + ".compute") : call("java.lang.Thread.sleep", "Native Method");
                       },
                       [&](const Allocate&) { call(caller + ".allocate"); },
                       [&](const Define&) {
                           call("java.lang.ClassLoader.defineClass");
                           call("java.lang.ClassLoader.defineClass1", "Native Method");
                       },
                       [&](const LogException& each) { log(each, searches); },
                       [&](const FindClass&) { call("java.lang.Class.forName"); },
                       [&](const SystemGc&) { call("java.lang.Runtime.gc", "Native Method"); },
                       [](const auto&) {},
                   },
                   step.action);
    }

    void search(const ThreadState& thread) {
        for (const ThreadState::Lock& lock : thread.locks) {
            const bool waits = thread.blocked && &lock == &thread.locks.back();
            const std::uint64_t address =
                0xc1000000 + 0x10 * std::uint64_t{lock.name * scenario_.loaders.size() + lock.loader};
            const std::string type = scenario_.loaders[lock.loader].parallel_capable
                                         ? "java.lang.Object"
                                         : loader_class(scenario_, lock.loader, *jvm_.jdk);
            call("java.lang.ClassLoader.loadClass", "",
                 fmt::format("{} <{:#018x}> (a {})", waits ? "waiting to lock" : "locked", address, type));
        }
        if (!thread.locks.empty() && !thread.blocked) call("java.net.URLClassLoader.findClass");
    }

    const Scenario& scenario_;
    const Launch& jvm_;
    const std::string& module_;
    std::vector<std::string> lines_;
};

/// What stands before the file's name in a frame of the JDK's own.
std::string module_of(const Scenario& scenario, const Launch& jvm) {
    const std::string version = vm_version(scenario.jvm.jdk).runtime;
    return jvm.jdk->wording.modules ? fmt::format("java.base@{}/", version.substr(0, version.find('+'))) : "";
}

}  // namespace

std::string thread_dump(const Scenario& scenario, const Snapshot& snapshot) {
    const Launch jvm = launch(scenario.jvm);
    const std::string module = module_of(scenario, jvm);
    std::vector<std::string> names = thread_names(scenario, snapshot);
    std::string text =
        fmt::format("{:%F %T}\nFull thread dump OpenJDK 64-Bit Server VM ({} mixed mode):\n\n",
                    fmt::gmtime(static_cast<std::time_t>(snapshot.time / 1s)), vm_version(scenario.jvm.jdk).vm);
    const auto out = std::back_inserter(text);
    for (std::size_t index = 0; index < names.size(); ++index) {
        const ThreadState& thread = snapshot.threads[index];
        const State state = state_of(thread);
        // Tools find a thread's name between the first two quotes of a line.
        std::ranges::replace_if(names[index], [](char each) { return each == '"' || each == '\n'; }, '_');
        const std::uint64_t id = 1000 + index;
        const bool decimal = jvm.jdk->wording.decimal_thread_ids;
        fmt::format_to(
            out, "\"{}\" #{} {}prio=5 os_prio=0 tid={:#018x} nid={} {} [{:#018x}]\n   java.lang.Thread.State: {}{}\n",
            names[index], index + 10, decimal ? fmt::format("[{}] ", id) : "", 0x7f0000000000 + 0x800 * id,
            decimal ? fmt::format("{}", id) : fmt::format("{:#x}", id), state.heading, 0x7e0000000000 + 0x100000 * id,
            state.name, state.detail);
        for (const std::string& line : Stack(scenario, jvm, module, thread).lines())
            fmt::format_to(out, "\t{}\n", line);
        text += '\n';
    }
    return text;
}

Json json_of_threads(const Scenario& scenario, const Snapshot& snapshot) {
    const Launch jvm = launch(scenario.jvm);
    const std::string module = module_of(scenario, jvm);
    const std::vector<std::string> names = thread_names(scenario, snapshot);
    Json states = Json::object();
    Json threads = Json::array();
    for (std::size_t index = 0; index < names.size(); ++index) {
        const ThreadState& thread = snapshot.threads[index];
        const std::string state(state_of(thread).name);
        states[state] = states.value(state, 0) + 1;
        threads.push_back(
            {{"name", names[index]}, {"state", state}, {"stack", Stack(scenario, jvm, module, thread).lines()}});
    }
    return {{"time_s", seconds(snapshot.time)},
            {"sampled", snapshot.sampled},
            {"states", std::move(states)},
            {"threads", std::move(threads)}};
}

}  // namespace jvmsim
