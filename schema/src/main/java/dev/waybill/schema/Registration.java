package dev.waybill.schema;

/** What becomes of a schema given as a file or as text, which the registry may not have under the subject. */
public enum Registration {
    /** It must be there already. */
    LOOK_UP,
    /** It is registered if it is missing, after the files that it imports. */
    REGISTER,
    /** It may be missing and nothing is registered. Records then carry the id 0 and must not be sent. */
    DRY_RUN
}
