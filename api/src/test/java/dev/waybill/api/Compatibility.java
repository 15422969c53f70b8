package dev.waybill.api;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compares two {@link Listing}s for changes that would break code written against the older one. */
final class Compatibility {
    private static final Pattern MODIFIERS =
            Pattern.compile("^\\s*((?:(?:public|protected|static|final|abstract|default|synchronized) )*)(.*)");
    private static final Pattern OUTSIDE_TYPE_ARGUMENTS =
            Pattern.compile("(?:,| extends| implements) (?=[^<>]*(?:<|$))");

    /** A type or a member: its modifiers, and the rest of its line. */
    private record Declaration(List<String> modifiers, String signature) {
        static Declaration of(String line) {
            Matcher parts = MODIFIERS.matcher(line);
            return parts.matches() ? new Declaration(List.of(parts.group(1).split(" ")), parts.group(2)) : null;
        }

        boolean is(String modifier) {
            return modifiers.contains(modifier);
        }

        boolean canReplace(Declaration old) {
            return (is("public") || !old.is("public"))
                    && is("static") == old.is("static")
                    && (!is("final") || old.is("final"))
                    && (!is("abstract") || old.is("abstract"));
        }
    }

    private record Type(Declaration declaration, List<String> supertypes, Map<String, Declaration> members) {
        boolean hasImplementers() {
            return declaration.is("abstract") || declaration.signature.startsWith("interface ");
        }
    }

    private Compatibility() {}

    /** One line for each break. Anything that is only added is none, unless it leaves implementers a method short. */
    static List<String> breaks(String released, String current) {
        Map<String, Type> now = parse(current);
        List<String> breaks = new ArrayList<>();
        parse(released).forEach((name, old) -> {
            List<String> found = now.containsKey(name) ? compare(old, now.get(name)) : List.of("is gone");
            found.forEach(change -> breaks.add(name + " " + change));
        });
        return breaks;
    }

    private static List<String> compare(Type old, Type now) {
        List<String> breaks = new ArrayList<>();
        if (!now.declaration.canReplace(old.declaration)) {
            breaks.add("has become " + String.join(" ", now.declaration.modifiers));
        }
        // A new supertype can bring abstract methods that the listing does not show.
        if (!now.supertypes.containsAll(old.supertypes)
                || (old.hasImplementers() && !old.supertypes.containsAll(now.supertypes))) {
            breaks.add("has the supertypes " + now.supertypes + " instead of " + old.supertypes);
        }
        old.members.forEach((signature, member) -> {
            if (!now.members.containsKey(signature)
                    || !now.members.get(signature).canReplace(member)) {
                breaks.add("has lost or changed " + signature);
            }
        });
        now.members.forEach((signature, member) -> {
            if (member.is("abstract") && !old.members.containsKey(signature)) {
                breaks.add("has the new abstract method " + signature);
            }
        });
        return breaks;
    }

    private static Map<String, Type> parse(String listing) {
        Map<String, Type> types = new LinkedHashMap<>();
        for (String block : listing.strip().split("\\R\\R", -1)) {
            List<String> lines = block.lines().toList();
            Declaration header = Declaration.of(lines.get(0).replace(" {", ""));
            List<String> names = List.of(OUTSIDE_TYPE_ARGUMENTS.split(header.signature));
            Map<String, Declaration> members = new LinkedHashMap<>();
            lines.subList(1, lines.size() - 1).stream()
                    .map(Declaration::of)
                    .forEach(member -> members.put(member.signature, member));
            types.put(names.get(0), new Type(header, names.subList(1, names.size()), members));
        }
        return types;
    }
}
