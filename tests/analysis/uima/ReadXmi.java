import java.io.FileInputStream;
import java.io.PrintStream;
import org.apache.uima.UIMAFramework;
import org.apache.uima.cas.CAS;
import org.apache.uima.cas.impl.XmiCasDeserializer;
import org.apache.uima.cas.text.AnnotationFS;
import org.apache.uima.util.CasCreationUtils;
import org.apache.uima.util.XMLInputSource;

/** Prints the type and the covered text of each annotation in the initial view: ReadXmi TypeSystem.xml item.xmi */
public class ReadXmi {
    public static void main(String[] paths) throws Exception {
        var types = UIMAFramework.getXMLParser().parseTypeSystemDescription(new XMLInputSource(paths[0]));
        CAS cas = CasCreationUtils.createCas(types, null, null);
        XmiCasDeserializer.deserialize(new FileInputStream(paths[1]), cas, false);
        var out = new PrintStream(System.out, true, "UTF-8");
        out.println("language\t" + cas.getDocumentLanguage());
        for (AnnotationFS each : cas.getAnnotationIndex()) {
            out.println(each.getType().getShortName() + "\t" + each.getCoveredText());
        }
    }
}
