"""Jupyter's own kernel tests, with every sample set."""

import jupyter_kernel_test


class TestKernel(jupyter_kernel_test.KernelTests):
    kernel_name = "bvtlab"
    language_name = "go"
    file_extension = ".go"

    code_hello_world = 'fmt.Println("hello, world")'
    code_stderr = 'fmt.Fprintln(os.Stderr, "oops")'
    code_generate_error = 'panic("oops")'
    code_page_something = "fmt.Println?"
    code_inspect_sample = "strings.ToUpper"
    code_clear_output = "display.Clear()"
    code_execute_result = ({"code": "6 * 7", "result": "42"}, {"code": "1 < 2", "result": "true"})
    code_display_data = (
        {"code": 'display.HTML("<b>bold</b>")', "mime": "text/html"},
        {"code": "display.Show(image.NewGray(image.Rect(0, 0, 4, 4)))", "mime": "image/png"},
    )
    completion_samples = (
        {"text": "strings.ToUpp", "matches": {"ToUpper", "ToUpperSpecial"}},
        {"text": 'fmt.Println("😀", math.Hyp', "matches": {"Hypot"}},
    )
    complete_code_samples = ("1", "x := 1", "func f() {\n}")
    incomplete_code_samples = ("func f() {", "x := []int{1,", "s := `raw")
    invalid_code_samples = ("x := )", "1 = = 2")
    code_history_pattern = "6 ? 7"
    supported_history_operations = ("tail", "range", "search")


class TestWelcome(jupyter_kernel_test.IopubWelcomeTests):
    kernel_name = "bvtlab"
    support_iopub_welcome = True
