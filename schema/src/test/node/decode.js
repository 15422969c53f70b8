// Decodes records with Confluent's client: node decode.js REGISTRY_URL FORMAT:HEX...
// It prints a line of JSON for each, with bytes in hex and 64-bit integers as strings.
const confluent = require('@confluentinc/schemaregistry');
const { fromBinary, toBinary } = require('@bufbuild/protobuf');
const { FileDescriptorProtoSchema, FileDescriptorSetSchema } = require('@bufbuild/protobuf/wkt');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');

const deserializers = {
  avsc: confluent.AvroDeserializer,
  proto: confluent.ProtobufDeserializer,
  json: confluent.JsonDeserializer,
};

function plain(value) {
  if (value instanceof Uint8Array) return Buffer.from(value).toString('hex');
  if (typeof value === 'bigint') return value.toString();
  if (Array.isArray(value)) return value.map(plain);
  if (value === null || typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, plain(member)]));
}

// The client asks for Protobuf schemas as descriptors in Base64, and Apicurio sends their raw bytes as text, which
// loses some. So the registry's .proto text is fetched instead, and Buf's compiler makes the descriptor.
class Client extends confluent.SchemaRegistryClient {
  async getBySubjectAndId(subject, id, format) {
    const schema = await super.getBySubjectAndId(subject, id);
    return format === 'serialized' ? this.compile(`schema${id}.proto`, schema) : schema;
  }

  async getSchemaMetadata(subject, version, deleted, format) {
    const schema = await super.getSchemaMetadata(subject, version, deleted);
    return format === 'serialized' ? this.compile(subject, schema) : schema;
  }

  async compile(name, schema) {
    for (const reference of schema.references ?? []) {
      await this.getSchemaMetadata(reference.subject, reference.version, true, 'serialized');
    }
    fs.mkdirSync('target/protos', { recursive: true });
    fs.writeFileSync(`target/protos/${name}`, schema.schema);
    const buf = require.resolve('@bufbuild/buf/bin/buf');
    const set = execFileSync('node', [buf, 'build', name, '--as-file-descriptor-set', '-o', '-'], { cwd: 'target/protos' });
    const file = fromBinary(FileDescriptorSetSchema, set).file.find((each) => each.name === name);
    return { ...schema, schema: Buffer.from(toBinary(FileDescriptorProtoSchema, file)).toString('base64') };
  }
}

async function main(url, ...records) {
  const client = new Client({ baseURLs: [url] });
  for (const record of records) {
    const [format, hex] = record.split(':');
    const settings = { subjectNameStrategyType: 'TOPIC', validate: true };
    const deserializer = new deserializers[format](client, confluent.SerdeType.VALUE, settings);
    console.log(JSON.stringify(plain(await deserializer.deserialize('orders', Buffer.from(hex, 'hex')))));
  }
}

main(...process.argv.slice(2));
