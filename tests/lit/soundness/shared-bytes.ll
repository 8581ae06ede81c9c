; A store of lanes that share bytes replaces those bytes, whatever they held.
; RUN: verify-pass compare %s --engine cross-check --budget 30 --accept tested --timeout 600 --json | FileCheck %s
; CHECK-COUNT-2: "verdict":{{ ?}}"{{proved|tested}}"

@nibbles = constant <4 x i4> <i4 1, i4 2, i4 3, i4 4>

define void @src_over_poison(ptr %p) {
  store i16 poison, ptr %p, align 1
  store i16 0, ptr %p, align 1
  ret void
}

define void @tgt_over_poison(ptr %p) {
  store i16 poison, ptr %p, align 1
  store <4 x i4> zeroinitializer, ptr %p, align 1
  ret void
}

define i16 @src_initializer() {
  ret i16 17185
}

define i16 @tgt_initializer() {
  %v = load i16, ptr @nibbles, align 1
  ret i16 %v
}
