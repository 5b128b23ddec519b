// Recursion and pointers: a search tree, a heap, a list, a matcher of patterns and the eight queens.
#include "../workloads/workload.h"

enum { COUNT = 500 };
static struct node { struct node *left, *right; int key; } nodes[COUNT];

KERNEL void insert(struct node **place, struct node *node) {
    if (!*place)
        *place = node;
    else
        insert(node->key < (*place)->key ? &(*place)->left : &(*place)->right, node);
}

KERNEL int height(const struct node *node) {
    if (!node)
        return 0;
    int left = height(node->left), right = height(node->right);
    return 1 + (left > right ? left : right);
}

KERNEL void visit(const struct node *node, void (*action)(int, void *), void *context) {
    if (node) {
        visit(node->left, action, context);
        action(node->key, context);
        visit(node->right, action, context);
    }
}

static void mix(int key, void *sum) {
    *(unsigned *)sum = *(unsigned *)sum * 31 + key;
}

static void sift_down(int *heap, size_t root, size_t size) {
    for (size_t child; (child = 2 * root + 1) < size; root = child) {
        if (child + 1 < size && heap[child] < heap[child + 1])
            child++;
        if (heap[root] >= heap[child])
            break;
        int old = heap[root];
        heap[root] = heap[child], heap[child] = old;
    }
}

KERNEL void heap_sort(int *heap, size_t size) {
    for (size_t i = size / 2; i-- > 0;)
        sift_down(heap, i, size);
    while (size > 1) {
        int top = heap[0];
        heap[0] = heap[--size], heap[size] = top;
        sift_down(heap, 0, size);
    }
}

KERNEL int matches(const char *pattern, const char *text) {
    if (*pattern == '*')
        return matches(pattern + 1, text) || (*text && matches(pattern, text + 1));
    if (!*pattern || !*text)
        return *pattern == *text;
    return (*pattern == '?' || *pattern == *text) && matches(pattern + 1, text + 1);
}

KERNEL int place_queens(int *columns, int row, int size) {
    if (row == size)
        return 1;
    int count = 0;
    for (int column = 0; column < size; column++) {
        int is_safe = 1;
        for (int above = 0; above < row && is_safe; above++)
            is_safe = columns[above] != column && abs(columns[above] - column) != row - above;
        if (is_safe)
            columns[row] = column, count += place_queens(columns, row + 1, size);
    }
    return count;
}

int main(void) {
    static int keys[COUNT];
    static char text[300];
    unsigned sum = 0;
    fill_with_text(text, sizeof text - 1);
    for (int turn = 0; turn < 4; turn++) {
        struct node *root = NULL;
        for (int i = 0; i < COUNT; i++) {
            nodes[i] = (struct node){.key = keys[i] = draw()};
            insert(&root, &nodes[i]);
        }
        visit(root, mix, &sum);
        heap_sort(keys, COUNT - turn);
        sum += height(root) + keys[99] + matches("*e?*a*Z", text + 200 + turn) + place_queens(keys, 0, 6 + turn / 3);
    }
    printf("%u\n", sum);
    return 0;
}
