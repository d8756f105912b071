package driver;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Maven compiles a project, tests it in a child VM and packs a reproducible jar. */
final class MavenSuite extends ProgramSuite {
    MavenSuite(Materials materials) {
        super("maven", materials);
    }

    @Override
    void exercise(Jvm jvm, Path folder, Map<String, String> results) throws Exception {
        Materials.copy(materials.sources().resolve("maven"), folder);
        results.put("building",
                jvm.run(folder, List.of("mvn", "--batch-mode", "package", "-Dexpected.vm=" + jvm.name())));
        noteFiles(folder.resolve("target/classes"), results);
        noteFile("the jar", folder.resolve("target/ledger-0.jar"), results);
        Path report = folder.resolve("target/surefire-reports/TEST-ledger.LedgerTest.xml");
        if (Files.exists(report)) {
            noteTests(report, results);
        }
    }

    private static void noteTests(Path report, Map<String, String> results) throws Exception {
        NodeList tests = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(report.toFile())
                .getElementsByTagName("testcase");
        for (int i = 0; i < tests.getLength(); i++) {
            Element test = (Element) tests.item(i);
            NodeList problems = test.getElementsByTagName("*");
            results.put(test.getAttribute("name"),
                    problems.getLength() == 0 ? Outcome.PASSED : problems.item(0).getNodeName());
        }
    }
}
