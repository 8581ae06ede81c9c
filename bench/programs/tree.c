// Fills a search tree on the heap: pointers in memory, and a slot whose address is taken.
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 40000 };

typedef struct Node {
    struct Node *children[2];
    unsigned key;
} Node;

static void advance(unsigned *state) {
    *state = *state * 1664525 + 1013904223;
}

static unsigned scramble(unsigned seed) {
    advance(&seed);
    return seed ^ (seed >> 13);
}

static int height(const Node *node) {
    if (!node)
        return 0;
    int left = height(node->children[0]);
    int right = height(node->children[1]);
    return 1 + (left > right ? left : right);
}

int main(void) {
    Node *root = NULL;
    for (unsigned i = 0, key = 1; i < COUNT; i++) {
        key = scramble(key);
        Node **link = &root;
        while (*link)
            link = &(*link)->children[key > (*link)->key];
        *link = malloc(sizeof(Node));
        (*link)->children[0] = (*link)->children[1] = NULL;
        (*link)->key = key;
    }
    printf("%d\n", height(root));
    return 0;
}
