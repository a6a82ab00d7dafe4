"""all-MiniLM-L6-v2 on ONNX Runtime. The first use downloads it from Hugging Face (90 MB) into that client's cache."""

import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

REPOSITORY = "Xenova/all-MiniLM-L6-v2"


class MiniLM:
    def __init__(self):
        self.tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json")).compile()
        self.session = onnxruntime.InferenceSession(
            hf_hub_download(REPOSITORY, "onnx/model.onnx"), providers=["CPUExecutionProvider"]
        )

    def __call__(self, text):
        """The mean of the tokens' vectors, which is how the model was trained to be read."""
        ids = [int(each) for each in self.tokenizer.encode(text, padding=None).ids]
        inputs = {"input_ids": [ids], "attention_mask": [[1] * len(ids)], "token_type_ids": [[0] * len(ids)]}
        return self.session.run(["last_hidden_state"], inputs)[0][0].mean(axis=0).tolist()
