package eksreconciler.compatibility;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.net.URI;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.platform.commons.support.ReflectionSupport;

/** The signatures that code in another package can compile and link against. Inherited members count as a type's own. */
final class JavaSurface {
    /** Users switch over these, so a new variant would break them. Other enums and sealed types may grow. */
    private static final Set<String> CLOSED = Set.of("Outcome", "Verdict");

    private JavaSurface() {}

    /** Of the modules that hold these classes. */
    static Surface ofModules(Class<?>... anchors) {
        return of(Stream.of(anchors)
                .map(anchor -> anchor.getProtectionDomain().getCodeSource().getLocation())
                .flatMap(root -> ReflectionSupport.findAllClassesInClasspathRoot(
                        URI.create(root.toString()), type -> true, name -> name.startsWith("eksreconciler."))
                        .stream())
                .toList());
    }

    static Surface of(Collection<Class<?>> types) {
        Surface surface = new Surface();
        types.stream().filter(type -> reachable(type) && !internal(type)).forEach(type -> describe(type, surface));
        return surface;
    }

    private static void describe(Class<?> type, Surface surface) {
        String name = name(type);
        surface.has(name);
        surface.offers(name, kind(type) + generics(type.getTypeParameters()));
        supertypes(type)
                .filter(parent -> reachable(raw(parent)) && parent != Object.class && parent != Record.class)
                .forEach(parent -> surface.offers(name, "is a " + name(parent)));
        if (CLOSED.contains(type.getSimpleName())) {
            surface.offers(name, "is one of " + variants(type));
        }
        if (extensible(type)) {
            surface.offers(name, "can be extended");
        }
        if (Modifier.isAbstract(type.getModifiers()) && !type.isInterface() && !type.isEnum()) {
            surface.requires(name, "a subclass");
        }
        Stream.of(type.getDeclaredConstructors())
                .filter(JavaSurface::offered)
                .forEach(constructor -> surface.offers(name, signature(constructor)));
        lineage(type)
                .flatMap(owner -> Stream.of(owner.getDeclaredFields()))
                .filter(JavaSurface::offered)
                .forEach(field -> describe(name, field, surface));
        for (Method method : methods(type)) {
            if (offered(method) && !promisedByTheJdk(type, method)) {
                surface.offers(name, signature(method));
                if (extensible(type) && (method.getModifiers() & (Modifier.FINAL | Modifier.STATIC)) == 0) {
                    surface.offers(name, "lets subtypes override " + erasure(method));
                }
            }
            if (extensible(type) && Modifier.isAbstract(method.getModifiers())) {
                surface.requires(name, "subtypes to implement " + erasure(method));
            }
        }
    }

    private static void describe(String owner, Field field, Surface surface) {
        String line = modifiers(field) + field.getName() + ": " + name(field.getGenericType());
        boolean isFinal = Modifier.isFinal(field.getModifiers());
        // The compiler copies such a value into its callers, which would keep the old one.
        if (isFinal
                && Modifier.isStatic(field.getModifiers())
                && (field.getType().isPrimitive() || field.getType() == String.class)) {
            line += " = "
                    + ReflectionSupport.tryToReadFieldValue(field, null)
                            .andThenTry(value -> String.valueOf(value).replace("\n", "\\n"))
                            .getOrThrow(IllegalStateException::new);
        }
        surface.offers(owner, line);
        if (!isFinal) {
            surface.offers(owner, "lets callers set " + field.getName());
        }
    }

    /** Declared or inherited, less those that are overridden. */
    private static Collection<Method> methods(Class<?> type) {
        Map<String, Method> methods = new HashMap<>();
        Stream.concat(
                        Stream.of(type.getMethods()),
                        lineage(type)
                                .filter(owner -> owner == type || !owner.isInterface())
                                .flatMap(owner -> Stream.of(owner.getDeclaredMethods())))
                .filter(method -> !method.isSynthetic())
                .forEach(method -> methods.putIfAbsent(erasure(method) + method.getReturnType(), method));
        return methods.values();
    }

    /** Such as toString, which stays callable whether or not the type overrides it. */
    private static boolean promisedByTheJdk(Class<?> type, Method method) {
        return Stream.concat(Stream.of(Object.class), lineage(type))
                .filter(owner -> owner.getName().startsWith("java."))
                .flatMap(owner -> Stream.of(owner.getDeclaredMethods()))
                .anyMatch(other -> offered(other) && erasure(other).equals(erasure(method)));
    }

    private static String signature(Executable member) {
        String parameters = names(member.getGenericParameterTypes(), ", ");
        List<String> checked = Stream.of(member.getExceptionTypes())
                .filter(thrown -> !RuntimeException.class.isAssignableFrom(thrown))
                .map(JavaSurface::name)
                .sorted()
                .toList();
        return modifiers(member)
                + (member instanceof Constructor ? "new" : member.getName())
                + generics(member.getTypeParameters())
                + "(" + (member.isVarArgs() ? parameters.replaceFirst("\\[]$", "...") : parameters) + ")"
                + (member instanceof Method method ? ": " + name(method.getGenericReturnType()) : "")
                + (checked.isEmpty() ? "" : " throws " + String.join(", ", checked));
    }

    private static String erasure(Method method) {
        return method.getName() + "(" + names(method.getParameterTypes(), ", ") + ")";
    }

    private static String modifiers(Member member) {
        String words = Modifier.toString(member.getModifiers() & (Modifier.PROTECTED | Modifier.STATIC));
        return words.isEmpty() ? "" : words + " ";
    }

    private static String generics(TypeVariable<?>[] variables) {
        return variables.length == 0
                ? ""
                : Stream.of(variables)
                        .map(each ->
                                (each + " extends " + names(each.getBounds(), " & ")).replace(" extends Object", ""))
                        .collect(Collectors.joining(", ", "<", ">"));
    }

    private static String kind(Class<?> type) {
        if (type.isInterface()) {
            return "interface";
        }
        return type.isEnum() ? "enum" : type.isRecord() ? "record" : "class";
    }

    private static List<String> variants(Class<?> type) {
        Object[] variants = type.isEnum() ? type.getEnumConstants() : type.getPermittedSubclasses();
        return Stream.ofNullable(variants)
                .flatMap(Arrays::stream)
                .map(variant -> variant instanceof Class<?> subtype ? subtype.getSimpleName() : variant.toString())
                .sorted()
                .toList();
    }

    private static boolean extensible(Class<?> type) {
        return !type.isSealed()
                && !Modifier.isFinal(type.getModifiers())
                && (type.isInterface()
                        || Stream.of(type.getDeclaredConstructors()).anyMatch(JavaSurface::offered));
    }

    private static Stream<Class<?>> lineage(Class<?> type) {
        return Stream.concat(Stream.of(type), supertypes(type).map(JavaSurface::raw));
    }

    private static Stream<Type> supertypes(Class<?> type) {
        return Stream.concat(Stream.of(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(Objects::nonNull)
                .flatMap(parent -> Stream.concat(
                        Stream.of(parent),
                        raw(parent).getName().startsWith("java.") ? Stream.empty() : supertypes(raw(parent))));
    }

    private static Class<?> raw(Type type) {
        return (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
    }

    private static boolean reachable(Class<?> type) {
        return visible(type.getModifiers())
                && (type.getEnclosingClass() == null || reachable(type.getEnclosingClass()));
    }

    private static <M extends Member & AnnotatedElement> boolean offered(M member) {
        return visible(member.getModifiers()) && !member.isSynthetic() && !internal(member);
    }

    private static boolean visible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    /** By name, so that a release which lacks the annotation can be listed too. */
    private static boolean internal(AnnotatedElement element) {
        return Stream.of(element.getAnnotations())
                .anyMatch(annotation -> annotation.annotationType().getName().equals("eksreconciler.spec.Internal"));
    }

    private static String names(Type[] types, String separator) {
        return Stream.of(types).map(JavaSurface::name).collect(Collectors.joining(separator));
    }

    private static String name(Type type) {
        return type.getTypeName().replaceAll("\\b(eksreconciler\\.|java\\.(lang|util|time)\\.(?=[A-Z]))", "");
    }
}
