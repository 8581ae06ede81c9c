// Multiplies matrices of doubles: address arithmetic and floating point.
#include <stdio.h>

enum { SIZE = 110 };

static double a[SIZE][SIZE], b[SIZE][SIZE], product[SIZE][SIZE];

int main(void) {
    for (int i = 0; i < SIZE; i++) {
        for (int j = 0; j < SIZE; j++) {
            a[i][j] = i + j * 0.5;
            b[i][j] = i - j * 0.25;
        }
    }
    double trace = 0;
    for (int i = 0; i < SIZE; i++) {
        for (int j = 0; j < SIZE; j++)
            for (int k = 0; k < SIZE; k++)
                product[i][j] += a[i][k] * b[k][j];
        trace += product[i][i];
    }
    printf("%d\n", (int)trace);
    return 0;
}
