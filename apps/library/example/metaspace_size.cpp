// How does -XX:MetaspaceSize change the Full GCs of a service that churns classes? Each size runs on its own thread.

#include <future>
#include <iostream>
#include <jvmsim/jvmsim.hpp>

int main() try {
    const auto service = jvmsim::Simulation::open("service");
    const std::vector<std::string> sizes{"96m", "128m", "256m", "512m"};

    std::vector<std::future<jvmsim::Result>> runs;
    runs.reserve(sizes.size());
    for (const std::string& size : sizes) {
        const jvmsim::Options options{.flags = "-XX:MetaspaceSize=" + size, .duration = std::chrono::hours(2)};
        runs.push_back(std::async(std::launch::async, [&service, options] { return service.run(options); }));
    }
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        const jvmsim::Result run = runs[i].get();
        std::cout << sizes[i] << ": " << run.outcome << ", " << run["metadata_gcs"] << " collections for metadata\n";
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
