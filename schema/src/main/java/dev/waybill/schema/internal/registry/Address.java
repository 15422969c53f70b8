package dev.waybill.schema.internal.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.schema.SchemaException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An HTTP address, with any user name and password kept apart from what is shown. */
final class Address {
    // A password that was not percent-encoded may hold any character, so it reaches to the last @.
    private static final Pattern PARTS = Pattern.compile("(?is)(https?://)(?:(.*)@)?([^@]*)");
    private static final Pattern NEXT = Pattern.compile("(?i)\\s*,\\s*(?=https?://)");

    final String url;
    final String userInfo;

    private Address(String url, String userInfo) {
        this.url = url;
        this.userInfo = userInfo;
    }

    static List<Address> parseAll(String urls, String property) throws SchemaException {
        List<Address> addresses = new ArrayList<>();
        for (String url : NEXT.split(urls, -1)) {
            Address address = parse(url, property);
            addresses.add(new Address(address.url.replaceFirst("/+$", ""), address.userInfo));
        }
        return addresses;
    }

    /** What cannot be parsed is not repeated, since nobody knows which part of it is a secret. */
    static Address parse(String text, String property) throws SchemaException {
        Matcher parts = PARTS.matcher(text);
        if (!parts.matches()) {
            throw Settings.wrong(property + " must start with http:// or https://");
        }
        String url = parts.group(1).toLowerCase(Locale.ROOT) + parts.group(3);
        if (!isPlain(url)) {
            throw Settings.wrong(property + " must be like https://host:8081/path, with no ? or #, and with only"
                    + " letters, digits, dots and hyphens in the host's name");
        }
        return new Address(url, decode(Objects.requireNonNullElse(parts.group(2), "")));
    }

    boolean isSecure() {
        return url.startsWith("https:");
    }

    private static boolean isPlain(String url) {
        try {
            URI uri = new URI(url);
            return uri.getHost() != null
                    && uri.getPort() <= 0xFFFF
                    && uri.getQuery() == null
                    && uri.getFragment() == null;
        } catch (URISyntaxException e) {
            return false;
        }
    }

    private static String decode(String userInfo) {
        try {
            return URLDecoder.decode(userInfo.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            return userInfo; // A % that starts no escape is part of the password.
        }
    }

    @Override
    public String toString() {
        return url;
    }
}
