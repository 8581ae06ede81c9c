; Each way in which a run can end, with its exit code and its report.
; RUN: %exits 7 verify-pass run %s a b c d e f
; RUN: verify-pass run %s --function add -5 2 | FileCheck %s --check-prefix=SUM
; RUN: verify-pass run %s --function add 2147483647 1 | FileCheck %s --check-prefix=OVERFLOW
; RUN: %exits 125 verify-pass run %s --function outer 4 2>&1 | FileCheck %s --check-prefix=BOUNDS
; RUN: %exits 125 verify-pass run %s --function outer 9 2>&1 | FileCheck %s --check-prefix=POISON
; RUN: %exits 125 verify-pass run %s --function uninitialized 2>&1 | FileCheck %s --check-prefix=UNDEF
; RUN: %exits 125 verify-pass run %s --function freed 2>&1 | FileCheck %s --check-prefix=FREED
; RUN: %exits 125 verify-pass run %s --function misaligned
; RUN: verify-pass run %s --function misaligned --allow-misaligned
; RUN: %exits 124 verify-pass run %s --function spin --steps 1000 2>&1 | FileCheck %s --check-prefix=STEPS
; RUN: %exits 124 verify-pass run %s --function recurse 2>&1 | FileCheck %s --check-prefix=STACK
; RUN: %exits 126 verify-pass run %s --function foreign 2>&1 | FileCheck %s --check-prefix=FOREIGN
; RUN: %exits 126 verify-pass run %s --function add 1 x 2>&1 | FileCheck %s --check-prefix=LITERAL
; RUN: %exits 126 verify-pass run %s --function missing
; RUN: verify-pass run %s --function huge | FileCheck %s --check-prefix=HUGE
; RUN: verify-pass run %s --function open %s | FileCheck %s --check-prefix=OPEN

; SUM: -3
; OVERFLOW: poison
; BOUNDS:      undefined behaviour: load out of bounds
; BOUNDS-NEXT: the pointer is at offset 16 of %array (16 bytes, made in @outer at line
; BOUNDS-NEXT: #0 @inner at line {{[0-9]+}}: %v = load i32, ptr %p
; BOUNDS-NEXT: #1 @outer at line {{[0-9]+}}: %v = call i32 @inner(
; POISON:      undefined behaviour: load through poison
; POISON-NEXT: the poison comes from @inner {{.*}} getelementptr inbounds
; UNDEF: undefined behaviour: branch on undef
; FREED: undefined behaviour: store to freed memory
; STEPS: out of steps
; STACK: the stack is full
; FOREIGN: cannot run: @elsewhere is not defined
; LITERAL: 'x' is no value for parameter 2
; HUGE: 5
; OPEN: null

@terabyte = global [1099511627776 x i8] zeroinitializer
@mode = constant [2 x i8] c"r\00"
declare ptr @malloc(i64)
declare void @free(ptr)
declare ptr @fopen(ptr, ptr)
declare void @elsewhere()

define i32 @main(i32 %count, ptr %words) {
  ret i32 %count
}

define i32 @add(i32 %a, i32 %b) {
  %sum = add nsw i32 %a, %b
  ret i32 %sum
}

define i32 @inner(ptr %array, i64 %i) {
  %p = getelementptr inbounds i32, ptr %array, i64 %i
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @outer(i64 %i) {
  %array = alloca [4 x i32]
  %v = call i32 @inner(ptr %array, i64 %i)
  ret i32 %v
}

define void @uninitialized() {
  %slot = alloca i32
  %v = load i32, ptr %slot
  %c = icmp eq i32 %v, 5
  br i1 %c, label %done, label %done
done:
  ret void
}

define void @freed() {
  %p = call ptr @malloc(i64 8)
  call void @free(ptr %p)
  store i8 1, ptr %p
  ret void
}

define void @misaligned() {
  %slot = alloca i64
  %p = getelementptr i8, ptr %slot, i64 1
  store i32 1, ptr %p, align 4
  ret void
}

define void @spin() {
  br label %loop
loop:
  br label %loop
}

define void @recurse() {
  call void @recurse()
  ret void
}

define void @foreign() {
  call void @elsewhere()
  ret void
}

define i8 @huge() {
  %p = getelementptr inbounds i8, ptr @terabyte, i64 1099511627775
  %old = load i8, ptr %p
  %new = add i8 %old, 5
  store i8 %new, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}

define ptr @open(ptr %path) {
  %file = call ptr @fopen(ptr %path, ptr @mode)
  ret ptr %file
}
