package dev.waybill.schema.internal.protobuf;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Field;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.OptionElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.TypeElement;
import dev.waybill.schema.SchemaException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns Wire's syntax tree into a descriptor, with all that bears on encoding. protobuf-java resolves the names. */
final class DescriptorBuilder {
    private static final Pattern MAP = Pattern.compile("map<\\s*(\\w+)\\s*,\\s*([\\w.]+)\\s*>");
    private static final Pattern SCALAR = Pattern.compile("double|float|bool|string|bytes|([su]?int|s?fixed)(32|64)");

    private final boolean proto3;

    private DescriptorBuilder(boolean proto3) {
        this.proto3 = proto3;
    }

    static FileDescriptorProto build(String name, ProtoFileElement file, List<String> imports) throws SchemaException {
        DescriptorBuilder builder = new DescriptorBuilder(file.getSyntax() == Syntax.PROTO_3);
        FileDescriptorProto.Builder proto = FileDescriptorProto.newBuilder()
                .setName(name)
                .setSyntax(builder.proto3 ? "proto3" : "proto2")
                .setPackage(Objects.requireNonNullElse(file.getPackageName(), ""))
                .addAllDependency(imports);
        file.getPublicImports().forEach(imported -> proto.addPublicDependency(imports.indexOf(imported)));
        for (TypeElement type : file.getTypes()) {
            if (type instanceof MessageElement message) {
                proto.addMessageType(builder.message(message));
            } else {
                proto.addEnumType(enumeration((EnumElement) type));
            }
        }
        return proto.build();
    }

    private DescriptorProto.Builder message(MessageElement message) throws SchemaException {
        if (!message.getGroups().isEmpty()
                || message.getOneOfs().stream()
                        .anyMatch(oneof -> !oneof.getGroups().isEmpty())) {
            throw new SchemaException("the message " + message.getName() + " has a group, which is not supported");
        }
        DescriptorProto.Builder proto = DescriptorProto.newBuilder().setName(message.getName());
        // Message indexes count declared messages only, so these go before the entry types of maps.
        for (TypeElement type : message.getNestedTypes()) {
            if (type instanceof MessageElement nested) {
                proto.addNestedType(message(nested));
            } else {
                proto.addEnumType(enumeration((EnumElement) type));
            }
        }
        for (OneOfElement oneof : message.getOneOfs()) {
            for (FieldElement field : oneof.getFields()) {
                proto.addField(field(field, proto).setOneofIndex(proto.getOneofDeclCount()));
            }
            proto.addOneofDeclBuilder().setName(oneof.getName());
        }
        for (FieldElement element : message.getFields()) {
            FieldDescriptorProto.Builder field = field(element, proto);
            if (proto3 && element.getLabel() == Field.Label.OPTIONAL) {
                field.setProto3Optional(true).setOneofIndex(proto.getOneofDeclCount());
                proto.addOneofDeclBuilder().setName("_" + element.getName());
            }
            proto.addField(field);
        }
        return proto;
    }

    private static FieldDescriptorProto.Builder field(FieldElement element, DescriptorProto.Builder message) {
        Matcher map = MAP.matcher(element.getType());
        boolean isMap = map.matches();
        String type = isMap ? "Map" + element.getTag() + "_Entry" : element.getType();
        FieldDescriptorProto.Builder field = field(element.getName(), element.getTag(), type);
        if (isMap) {
            message.addNestedTypeBuilder()
                    .setName(type)
                    .addField(field("key", 1, map.group(1)))
                    .addField(field("value", 2, map.group(2)))
                    .getOptionsBuilder()
                    .setMapEntry(true);
        }
        if (isMap || element.getLabel() == Field.Label.REPEATED) {
            field.setLabel(FieldDescriptorProto.Label.LABEL_REPEATED);
        } else if (element.getLabel() == Field.Label.REQUIRED) {
            field.setLabel(FieldDescriptorProto.Label.LABEL_REQUIRED);
        }
        if (element.getJsonName() != null) {
            field.setJsonName(element.getJsonName());
        }
        for (OptionElement option : element.getOptions()) {
            if (option.getName().equals("packed") && !option.isParenthesized()) {
                field.getOptionsBuilder().setPacked(Boolean.parseBoolean(String.valueOf(option.getValue())));
            }
        }
        return field;
    }

    private static FieldDescriptorProto.Builder field(String name, int number, String type) {
        FieldDescriptorProto.Builder field = FieldDescriptorProto.newBuilder()
                .setName(name)
                .setNumber(number)
                .setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL);
        return SCALAR.matcher(type).matches()
                ? field.setType(FieldDescriptorProto.Type.valueOf("TYPE_" + type.toUpperCase(Locale.ROOT)))
                : field.setTypeName(type);
    }

    private static EnumDescriptorProto.Builder enumeration(EnumElement element) {
        EnumDescriptorProto.Builder proto = EnumDescriptorProto.newBuilder().setName(element.getName());
        element.getConstants()
                .forEach(value ->
                        proto.addValueBuilder().setName(value.getName()).setNumber(value.getTag()));
        return proto;
    }
}
