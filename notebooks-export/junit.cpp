#include "notebooks-export/junit.hpp"

#include <boost/property_tree/ptree.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <sstream>

#include "notebooks-export/table.hpp"

namespace jvmsim {

std::string junit_of(const std::vector<CheckedFile>& files) {
    using boost::property_tree::ptree;
    ptree document;
    ptree& suites = document.add_child("testsuites", {});
    for (const CheckedFile& file : files) {
        ptree& suite = suites.add_child("testsuite", {});
        suite.put("<xmlattr>.name", printable(file.name));
        suite.put("<xmlattr>.tests", file.claims.size());
        suite.put("<xmlattr>.failures", std::ranges::count(file.claims, false, &CheckedClaim::holds));
        for (const CheckedClaim& claim : file.claims) {
            ptree& test = suite.add_child("testcase", {});
            test.put("<xmlattr>.classname", printable(file.name));
            test.put("<xmlattr>.name", printable(claim.name()));
            if (claim.holds) continue;
            const std::string reason = claim.because.empty() ? "" : "\nReason: " + claim.because;
            test.put("failure", printable(claim.place + reason)).put("<xmlattr>.message", printable(claim.detail));
        }
    }
    std::ostringstream text;
    write_xml(text, document, boost::property_tree::xml_writer_make_settings<std::string>(' ', 2));
    return text.str();
}

}  // namespace jvmsim
