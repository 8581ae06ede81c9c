// Insertion sort of an array on the stack: comparisons and branches.
#include <stdio.h>

enum { COUNT = 2500 };

static void sort(int *items, int count) {
    for (int i = 1; i < count; i++) {
        int item = items[i];
        int j = i;
        for (; j > 0 && items[j - 1] > item; j--)
            items[j] = items[j - 1];
        items[j] = item;
    }
}

int main(void) {
    int items[COUNT];
    unsigned state = 1;
    for (int i = 0; i < COUNT; i++) {
        state = state * 1103515245 + 12345;
        items[i] = (int)(state >> 16);
    }
    sort(items, COUNT);
    printf("%d\n", items[COUNT / 2]);
    return 0;
}
