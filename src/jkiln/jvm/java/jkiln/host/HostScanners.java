package jkiln.host;

import com.sun.tools.javac.code.Lint;
import com.sun.tools.javac.parser.JavaTokenizer;
import com.sun.tools.javac.parser.Scanner;
import com.sun.tools.javac.parser.ScannerFactory;
import com.sun.tools.javac.parser.Tokens.Token;
import com.sun.tools.javac.util.Context;
import java.nio.CharBuffer;

/**
 * Steps over the comments that can have no effect. They are most of a library's text, and javac decodes each one
 * three times. A comment counts if it has a deprecation tag or a Unicode escape, or if doc comments are kept or linted.
 */
final class HostScanners extends ScannerFactory {
    private final Lint lint;

    static void preRegister(Context context) {
        context.put(scannerFactoryKey, (Context.Factory<ScannerFactory>) HostScanners::new);
    }

    private HostScanners(Context context) {
        super(context);
        lint = Lint.instance(context);
    }

    @Override
    public Scanner newScanner(CharSequence input, boolean keepDocComments) {
        if (keepDocComments || !(input instanceof CharBuffer text)
                || lint.isEnabled(Lint.LintCategory.DANGLING_DOC_COMMENTS)) {
            return super.newScanner(input, keepDocComments);
        }
        return new Scanner(this, new Tokenizer(this, text)) {};
    }

    private static final class Tokenizer extends JavaTokenizer {
        Tokenizer(ScannerFactory factory, CharBuffer text) {
            super(factory, text);
        }

        @Override
        public Token readToken() {
            char[] text = buffer();
            int at = position();
            for (int last = length() - 1, next; at < last; at = next) {
                next = switch (text[at]) {
                    case ' ', '\t', '\r', '\n' -> at + 1;
                    case '/' -> pastComment(text, at, last);
                    default -> at;
                };
                if (next == at) {
                    break;
                }
            }
            if (at != position()) {
                reset(at);
            }
            return super.readToken();
        }

        /** Where a comment without effect ends, or {@code start} if none begins there. */
        private static int pastComment(char[] text, int start, int last) {
            boolean block = text[start + 1] == '*';
            for (int at = start + 2; at < last && (block || text[start + 1] == '/'); at++) {
                char here = text[at];
                if (here == '\\' || here == '@' && text[at + 1] == 'd') {
                    break;
                }
                if (block ? here == '*' && text[at + 1] == '/' : here == '\n' || here == '\r') {
                    return block ? at + 2 : at;
                }
            }
            return start;
        }
    }
}
