package jkiln.bpf;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What the compiler says is in an object: records of words, in the format of jkiln's bpf/description.py. */
final class Description {
    private static final String FORMAT = "jkiln-bpf\t1\n";

    /** Here and below, {@code name} is the one in C. A codec is null where there is no such type. */
    record MapField(Field field, String name, Codec key, Codec value) {}

    record Global(Field field, String name, Codec value) {}

    record Entry(String method, String name, boolean automatic, Codec context, String file, int line) {}

    record Requirement(int major, int minor, String feature) {}

    final List<MapField> maps = new ArrayList<>();
    final List<Global> globals = new ArrayList<>();
    final List<String> tables = new ArrayList<>();
    final List<Requirement> requirements = new ArrayList<>();

    private final ClassLoader loader;
    private final List<Entry> entries = new ArrayList<>();
    private final Map<String, Codec> classes = new HashMap<>();

    Description(Class<?> implementation) {
        loader = implementation.getClassLoader();
        byte[] bytes = Embedded.unpack(implementation.getAnnotation(BPFImpl.class).description());
        String text = new String(bytes, StandardCharsets.UTF_8);
        if (!text.startsWith(FORMAT)) {
            throw new BPFError(implementation.getName()
                    + " was compiled for another version of this library; compile it again");
        }
        for (String line : text.split("\n")) {
            String[] words = line.split("\t");
            switch (words[0]) {
                case "struct" -> classes.put(words[1], struct(words));
                case "enum" -> classes.put(words[1], constants(words));
                case "map" -> maps.add(new MapField(field(words), words[3], codec(words[4]), codec(words[5])));
                case "global" -> globals.add(new Global(field(words), words[3], codec(words[4])));
                case "program" -> entries.add(new Entry(words[1], words[2], Boolean.parseBoolean(words[3]),
                        codec(words[4]), words[5], Integer.parseInt(words[6])));
                case "table" -> tables.add(words[1]);
                case "libbpf" -> requirements.add(
                        new Requirement(Integer.parseInt(words[1]), Integer.parseInt(words[2]), words[3]));
                default -> { }
            }
        }
    }

    /** By its method's name or its name in C. Null for one that the program's own C defines. */
    Entry entry(String name) {
        return entries.stream().filter(entry -> entry.method.equals(name)).findFirst()
                .or(() -> entries.stream().filter(entry -> entry.name.equals(name)).findFirst()).orElse(null);
    }

    private Field field(String[] words) {
        return Reflection.field(load(words[1]), words[2]);
    }

    private Codec codec(String type) {
        if (type.startsWith("#")) {
            return classes.get(type.substring(1));
        }
        if (type.startsWith("text:")) {
            return new Codec.Text(Integer.parseInt(type.substring("text:".length())));
        }
        int star = type.indexOf('*');
        if (star > 0) {
            return new Codec.Sequence(Integer.parseInt(type.substring(0, star)), codec(type.substring(star + 1)));
        }
        return type.equals("none") ? null : Codec.Primitive.valueOf(type.toUpperCase(Locale.ROOT));
    }

    private Class<?> load(String name) {
        return Reflection.attempt(() -> Class.forName(name, false, loader));
    }

    private Codec struct(String[] words) {
        Class<?> type = load(words[1]);
        List<Codec.Member> members = new ArrayList<>();
        for (int i = 3; i < words.length; i += 3) {
            String name = words[i];
            // A kernel type's class has only the fields that the last compile of it used.
            if (!type.getPackageName().equals("jkiln.bpf.kernel")
                    || Arrays.stream(type.getFields()).anyMatch(field -> field.getName().equals(name))) {
                members.add(new Codec.Member(Reflection.field(type, name), Integer.parseInt(words[i + 1]),
                        codec(words[i + 2])));
            }
        }
        Class<?>[] components = members.stream().map(member -> member.field().getType()).toArray(Class<?>[]::new);
        Constructor<?> constructor = type.isRecord()
                ? Reflection.attempt(() -> type.getDeclaredConstructor(components))
                : Reflection.blankConstructor(type);
        return new Codec.Fields(type, Integer.parseInt(words[2]), members, constructor);
    }

    private Codec constants(String[] words) {
        Class<?> type = load(words[1]);
        Map<Object, Long> numbers = new LinkedHashMap<>();
        for (int i = 3; i < words.length; i += 2) {
            Field constant = Reflection.field(type, words[i]);
            numbers.put(Reflection.attempt(() -> constant.get(null)), Long.parseLong(words[i + 1]));
        }
        return new Codec.Constants(type, Integer.parseInt(words[2]), numbers);
    }
}
