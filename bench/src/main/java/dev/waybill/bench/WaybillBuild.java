package dev.waybill.bench;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Accepts a class path only if Waybill is on it. With any other, the current build would be measured in its name. */
final class WaybillBuild implements ITypeConverter<String> {
    @Override
    public String convert(String classPath) throws IOException {
        List<URL> entries = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            entries.add(Path.of(entry).toUri().toURL());
        }
        try (URLClassLoader loader = new URLClassLoader(entries.toArray(URL[]::new), null)) {
            if (loader.findResource("dev/waybill/WaybillProducer.class") == null) {
                throw new TypeConversionException("there is no build of Waybill in " + classPath);
            }
        }
        return classPath;
    }
}
