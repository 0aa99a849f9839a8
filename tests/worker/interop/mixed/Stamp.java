package mixed;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.annotation.processing.SupportedOptions;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.TypeElement;

/** Generates a class that holds each class's name, followed by the text of the file that -Amark names. */
@SupportedOptions("mark")
@SupportedAnnotationTypes("*")
public class Stamp extends AbstractProcessor {
    @Override
    public SourceVersion getSupportedSourceVersion() {
        return SourceVersion.latest();
    }

    @Override
    public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
        for (var root : round.getRootElements()) {
            String name = root.getSimpleName().toString();
            if (!name.endsWith("Stamp")) {
                try (var out = processingEnv.getFiler().createSourceFile("mixed." + name + "Stamp").openWriter()) {
                    String mark = processingEnv.getOptions().get("mark");
                    String text = mark == null ? name : name + Files.readString(Path.of(mark)).strip();
                    out.write("package mixed; public interface %sStamp { String NAME = \"%s\"; }".formatted(name, text));
                } catch (IOException error) {
                    throw new UncheckedIOException(error);
                }
            }
        }
        return false;
    }
}
