// libyaml builds documents of nested mappings and sequences in every style, writes them, and loads them again.
#include "workload.h"
#include "yaml.h"

static unsigned char words[4000], text[100000];

static int add_scalar(yaml_document_t *document, int longest) {
    int length = 1 + draw() % longest, start = draw() % (sizeof words - length);
    return yaml_document_add_scalar(document, NULL, words + start, length, draw() % (YAML_FOLDED_SCALAR_STYLE + 1));
}

static int add_node(yaml_document_t *document, int depth) {
    if (depth == 0)
        return add_scalar(document, 80);
    int is_mapping = draw() % 3, is_flow = draw() % 4 == 0;
    int node = is_mapping
        ? yaml_document_add_mapping(document, NULL, is_flow ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE)
        : yaml_document_add_sequence(document, NULL, is_flow ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE);
    for (int count = 2 + draw() % 6; count > 0; count--) {
        int item = add_node(document, draw() % depth);
        REQUIRE(is_mapping ? yaml_document_append_mapping_pair(document, node, add_scalar(document, 10), item)
                           : yaml_document_append_sequence_item(document, node, item));
    }
    return node;
}

int main(void) {
    fill_with_text(words, sizeof words);
    for (int turn = 0; turn < 10 * TURNS; turn++) {
        yaml_document_t document;
        yaml_emitter_t emitter;
        yaml_parser_t parser;
        size_t size;
        REQUIRE(yaml_document_initialize(&document, NULL, NULL, NULL, 0, 0) && add_node(&document, 4));
        size_t nodes = document.nodes.top - document.nodes.start;
        REQUIRE(yaml_emitter_initialize(&emitter));
        yaml_emitter_set_output_string(&emitter, text, sizeof text, &size);
        REQUIRE(yaml_emitter_dump(&emitter, &document) && yaml_emitter_close(&emitter));
        yaml_emitter_delete(&emitter);
        if (turn < 10)
            report("written", text, size);
        REQUIRE(yaml_parser_initialize(&parser));
        yaml_parser_set_input_string(&parser, text, size);
        REQUIRE(yaml_parser_load(&parser, &document) && document.nodes.top - document.nodes.start == nodes);
        yaml_document_delete(&document);
        yaml_parser_delete(&parser);
    }
    return 0;
}
