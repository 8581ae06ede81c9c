; RUN: verify-pass opt mem2reg %s | FileCheck %s
; RUN: verify-pass mem2reg %s

declare void @take(ptr)
declare void @llvm.assume(i1)

; CHECK-LABEL: @stays(
; CHECK-NEXT: %escapes = alloca
; CHECK-NEXT: %volatile = alloca
; CHECK-NEXT: %punned = alloca
; CHECK-NEXT: %stored = alloca
define i16 @stays(ptr %out) {
  %escapes = alloca i32
  %volatile = alloca i32
  %punned = alloca i32
  %stored = alloca i32
  call void @take(ptr %escapes)
  store volatile i32 1, ptr %volatile
  store i32 2, ptr %punned
  store ptr %stored, ptr %out
  %half = load i16, ptr %punned
  ret i16 %half
}

; The second slot is promotable only once the first is gone.
; CHECK-LABEL: @rounds(
; CHECK-NEXT: ret i32 %x
define i32 @rounds(i32 %x) {
  %pointer = alloca ptr
  %number = alloca i32
  store ptr %number, ptr %pointer
  %address = load ptr, ptr %pointer
  store i32 %x, ptr %address
  %value = load i32, ptr %number
  ret i32 %value
}

; CHECK-LABEL: @droppable(
; CHECK-NEXT: call void @llvm.assume(i1 true) [ "ignore"(ptr poison) ]
; CHECK-NEXT: ret i32 %x
define i32 @droppable(i32 %x) {
  %slot = alloca i32
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %slot) ]
  store atomic i32 %x, ptr %slot unordered, align 4
  %value = load i32, ptr %slot
  ret i32 %value
}
