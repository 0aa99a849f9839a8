package jkiln.bpf;

import java.nio.ByteBuffer;
import java.util.AbstractMap.SimpleImmutableEntry;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/** A map from keys to values. Methods with a C template work on both sides; native ones only in the kernel. */
public abstract class BPFBaseMap<K, V> extends BPFMap implements Iterable<Map.Entry<K, V>> {
    private static final String PUT = "bpf_map_update_elem($pointery$this, $address$arg1, $address$arg2, ";
    private static final String DELETE = "bpf_map_delete_elem($pointery$this, $address$arg1) == 0";
    private static final String EACH = "bpf_for_each_map_elem($pointery$this, $func1:mapelem, $captures1, 0)";
    private static final String LOOK_UP = "bpf_map_lookup_elem($pointery$this, $address$arg1)";

    /** The kernel's BPF_ANY, BPF_NOEXIST and BPF_EXIST. */
    public enum PutMode { BPF_ANY, BPF_NOEXIST, BPF_EXIST }

    BPFBaseMap() {}

    /** A pointer to the value in the map, or null. */
    @BuiltinBPFFunction(LOOK_UP)
    public native Ptr<V> bpf_get(K key);

    @BuiltinBPFFunction(PUT + "BPF_ANY) == 0")
    public native boolean bpf_put(K key, V value);

    @BuiltinBPFFunction(DELETE)
    public native boolean bpf_delete(K key);

    /** Calls the body for each entry until it returns anything but 0. The context may be null. */
    @BuiltinBPFFunction(EACH)
    public native void forEach(BiFunction<K, V, Integer> body, Object context);

    @BuiltinBPFFunction(EACH)
    public native <C> void forEach(TriFunction<K, V, C, Integer> body, C context);

    /** Like forEach, with pointers, through which the body can change a value. */
    @BuiltinBPFFunction(EACH)
    public native void bpf_for_each(BiFunction<Ptr<K>, Ptr<V>, Integer> body);

    /** False if the map is full. */
    @BuiltinBPFFunction(PUT + "BPF_ANY) == 0")
    public boolean put(K key, V value) {
        return put(key, value, PutMode.BPF_ANY);
    }

    @BuiltinBPFFunction(PUT + "$arg3) == 0")
    public boolean put(K key, V value, PutMode mode) {
        return update(keyCodec.encode(key), encodeValue(value), mode.ordinal());
    }

    @BuiltinBPFFunction(DELETE)
    public boolean delete(K key) {
        return deleteBytes(keyCodec.encode(key));
    }

    @BuiltinBPFFunction(LOOK_UP + " != NULL")
    public boolean containsKey(K key) {
        return valueBytes(keyCodec.encode(key)) != null;
    }

    /** A copy of the value, or null. */
    public V get(K key) {
        byte[] value = valueBytes(keyCodec.encode(key));
        return value == null ? null : decodeValue(value);
    }

    public V getOrDefault(K key, V absent) {
        V value = get(key);
        return value == null ? absent : value;
    }

    public Set<K> keySet() {
        Set<K> keys = new LinkedHashSet<>();
        keyBytes().forEach(key -> keys.add(keyCodec.decode(key.array(), 0)));
        return keys;
    }

    /** Copies of the entries. The kernel may change the map while they are read. */
    public Set<Map.Entry<K, V>> entrySet() {
        Set<Map.Entry<K, V>> entries = new LinkedHashSet<>();
        for (ByteBuffer key : keyBytes()) {
            byte[] value = valueBytes(key.array());
            if (value != null) {
                entries.add(new SimpleImmutableEntry<>(keyCodec.decode(key.array(), 0), decodeValue(value)));
            }
        }
        return entries;
    }

    public List<V> values() {
        List<V> values = new ArrayList<>();
        forEach((key, value) -> values.add(value));
        return values;
    }

    @Override
    public Iterator<Map.Entry<K, V>> iterator() {
        return entrySet().iterator();
    }

    public void forEach(BiConsumer<? super K, ? super V> action) {
        entrySet().forEach(entry -> action.accept(entry.getKey(), entry.getValue()));
    }

    /** Counts the keys, one system call each. */
    public int size() {
        return keyBytes().size();
    }

    public boolean isEmpty() {
        return !lookUp("bpf_map_get_next_key", null, new byte[keyCodec.size()]);
    }

    /** An array's elements become zeros. */
    public void clear() {
        boolean isArray = this instanceof BPFArray || this instanceof BPFPerCpuArray;
        for (ByteBuffer key : keyBytes()) {
            if (isArray) {
                update(key.array(), new byte[valueSize()], 0);
            } else {
                deleteBytes(key.array());
            }
        }
    }

    int valueSize() {
        return valueCodec.size();
    }

    byte[] encodeValue(V value) {
        return valueCodec.encode(value);
    }

    V decodeValue(byte[] bytes) {
        return valueCodec.decode(bytes, 0);
    }

    byte[] valueBytes(byte[] key) {
        byte[] value = new byte[valueSize()];
        return lookUp("bpf_map_lookup_elem", key, value) ? value : null;
    }

    private boolean deleteBytes(byte[] key) {
        return attempt("bpf_map_delete_elem", new Object[] {key}, Libbpf.ENOENT);
    }

    /** A set, because the kernel starts over when the last key has been deleted meanwhile. */
    private Set<ByteBuffer> keyBytes() {
        Set<ByteBuffer> keys = new LinkedHashSet<>();
        byte[] last = null;
        for (byte[] next; lookUp("bpf_map_get_next_key", last, next = new byte[keyCodec.size()]); last = next) {
            keys.add(ByteBuffer.wrap(next));
        }
        return keys;
    }
}
